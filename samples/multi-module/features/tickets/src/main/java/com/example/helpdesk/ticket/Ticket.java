package com.example.helpdesk.ticket;

import com.baomidou.mybatisplus.annotation.IdType;
import com.baomidou.mybatisplus.annotation.TableId;
import javax.validation.constraints.Max;
import javax.validation.constraints.Min;
import javax.validation.constraints.NotBlank;
import javax.validation.constraints.Size;
import lombok.Data;

@Data
public class Ticket {

    @TableId(type = IdType.AUTO)
    private Long id;

    @NotBlank
    @Size(max = 80)
    private String title;

    @Min(1)
    @Max(3)
    private int priority;

    private Long reporterId;
    private boolean closed;
}
