package com.example.helpdesk.login;

import com.baomidou.mybatisplus.annotation.IdType;
import com.baomidou.mybatisplus.annotation.TableId;
import lombok.Data;

@Data
public class Agent {

    @TableId(type = IdType.AUTO)
    private Long id;

    private String name;
    private String passwordHash;
    private String permissions;
}
